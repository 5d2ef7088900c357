from pathlib import Path

from goodsim.experiment.wiring import Wiring


configfile: Path(workflow.basedir) / "config.yaml"


report: "workflow/report/workflow.rst"


wiring = Wiring(config)


rule all:
    default_target: True
    input:
        f"results/{wiring.config.default}/summary.md",


include: "workflow/rules/fitting.smk"
include: "workflow/rules/reporting.smk"


onstart:
    wiring.require_files()
