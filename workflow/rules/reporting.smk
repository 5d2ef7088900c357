wildcard_constraints:
    experiment="|".join(wiring.config.experiments),


rule stamp:
    output:
        "results/_work/stamps/{experiment}/{digest}",
    log:
        "results/_work/plans/{digest}/{experiment}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step stamp {output} > {log} 2>&1"


rule records:
    input:
        wiring.batches,
        stamp=wiring.stamp,
    output:
        "results/{experiment}/details.json",
        "results/{experiment}/manifest.json",
        runs="results/{experiment}/runs.csv",
    log:
        "results/_work/logs/{experiment}/records.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step records {input.stamp} {output.runs} > {log} 2>&1"


# The tables too: they share the imports and the statistics.
# Snakemake deletes an output folder whole, so these lie apart from the user's files, and `summary` copies them.
rule figures:
    input:
        "results/{experiment}/runs.csv",
    output:
        tables=report(
            directory("results/_work/reports/{experiment}/tables"),
            patterns=["{name}.html"],
            caption="../report/table.rst",
            category="{experiment}",
            subcategory="Tables",
            labels={"table": "{name}"},
        ),
        figures=report(
            directory("results/_work/reports/{experiment}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{experiment}",
            subcategory="Figures",
            labels={"figure": "{name}"},
        ),
    log:
        "results/_work/logs/{experiment}/figures.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step figures {input} {output.figures} {output.tables} > {log} 2>&1"


rule summary:
    input:
        tables="results/_work/reports/{experiment}/tables",
        figures="results/_work/reports/{experiment}/figures",
        runs="results/{experiment}/runs.csv",
    output:
        "results/{experiment}/summary.md",
    log:
        "results/_work/logs/{experiment}/summary.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step summary {input.runs} {output} {input.tables} {input.figures} 2> {log}"


for name in wiring.config.experiments:

    rule:
        name:
            name
        input:
            wiring.targets(name),
