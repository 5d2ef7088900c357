from pathlib import Path

from goodsim.experiment import resources as needs
from goodsim.experiment.wiring import Wiring


configfile: Path(workflow.basedir) / "config.yaml"


report: "workflow/report/workflow.rst"


wiring = Wiring(
    config,
    uses_conda=any(
        method.name == "CONDA"
        for method in workflow.deployment_settings.deployment_method
    ),
)


rule all:
    default_target: True
    input:
        wiring.targets(wiring.config.default),


include: "workflow/rules/fitting.smk"
include: "workflow/rules/reporting.smk"
include: "workflow/rules/verifying.smk"


onstart:
    wiring.require_files()
