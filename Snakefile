from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from goodsim.planning import resources as needs
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.planning.packing import Slots
from goodsim.planning.wiring import JobEvents, Wiring


# Until the shipped file is read, `config` holds the user's settings alone.
own_config = deepcopy(config)
home = Path(workflow.basedir)


configfile: home / "config.yaml"


report: "workflow/report/workflow.rst"


wiring = Wiring(
    (
        config
        if workflow.config_settings.replace_workflow_config
        else overlaid(shipped_config(home), own_config)
    ),
    uses_conda=any(
        method.name == "CONDA"
        for method in workflow.deployment_settings.deployment_method
    ),
    flags=workflow.config_settings.config,
    slots=Slots.of(workflow),
    # Snakemake sets these after it has read the rules, and before it calls their input functions.
    dag_settings=lambda: workflow.dag_settings,
)


rule all:
    default_target: True
    input:
        wiring.targets(wiring.config.default),


include: "workflow/rules/fitting.smk"
include: "workflow/rules/reporting.smk"
include: "workflow/rules/verifying.smk"


onstart:
    logger.addHandler(JobEvents())
    wiring.start()
    # The one use of Snakemake's internals. Under a rate limit, each job that ends makes the scheduler wake once more a
    # second, until it fills a core, and no flag lifts the limit. The default never binds here; a user's own is kept.
    with suppress(AttributeError):
        limiter = workflow.scheduler.job_rate_limiter
        if (limiter.max_jobs, limiter.timespan) == (100, 1):
            workflow.scheduler.job_rate_limiter = None


onsuccess:
    wiring.finish()
