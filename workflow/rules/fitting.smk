# Each step reads its settings from the job.json beside its output.


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    study="[^/]+",
    seeds=r"\d+-\d+",


rule download:
    output:
        "results/_work/downloads/{source}/checked",
    log:
        "results/_work/downloads/{source}/download.log",
    localrule: True
    priority: 100
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step download {output} > {log} 2>&1"


rule prepare:
    input:
        wiring.data_files,
    output:
        "results/_work/fits/{dataset}/{seeds}.splits",
    log:
        "results/_work/fits/{dataset}/{seeds}.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step prepare {output} > {log} 2>&1"


rule fit:
    input:
        "results/_work/fits/{dataset}/{seeds}.splits",
    output:
        "results/_work/fits/{dataset}/{method}/{seeds}.jsonl",
    log:
        "results/_work/fits/{dataset}/{method}/{seeds}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step fit {input} {output} > {log} 2>&1"


rule study:
    input:
        wiring.study_files,
    output:
        "results/_work/studies/{study}/{seeds}.jsonl",
    log:
        "results/_work/studies/{study}/{seeds}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step study {output} > {log} 2>&1"
