# Each step reads its settings from the job.json beside its output.
# A folder's name covers all that its numbers depend on, so the age of an input never matters: hence ancient().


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
        ancient(wiring.data_files),
    output:
        "results/_work/fits/{dataset}/{seeds}.splits",
    log:
        "results/_work/fits/{dataset}/{seeds}.log",
    priority: 50
    threads: 1
    resources:
        mem_mb=needs.memory(needs.prepare),
        runtime=needs.minutes(needs.prepare),
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step prepare {output} > {log} 2>&1"


# These are the long jobs, so they start before the packs. Of equal priorities, Snakemake starts the largest input first.
# The log is appended to, because the job's worker process writes there too.
rule fit:
    input:
        splits=ancient("results/_work/fits/{dataset}/{seeds}.splits"),
        rival=ancient(wiring.rival_files),
    output:
        "results/_work/fits/{dataset}/{method}/{seeds}.jsonl",
    log:
        "results/_work/fits/{dataset}/{method}/{seeds}.log",
    priority: 10
    threads: 1
    resources:
        mem_mb=needs.memory(needs.fit),
        runtime=needs.minutes(needs.fit),
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step fit {input.splits} {output} >> {log} 2>&1"


# Small batches that are missing share this job. It writes their files and logs, as `prepare` and `fit` would.
# A group of Snakemake's would not do: each of its jobs is still a process, with seconds of imports.
rule fit_pack:
    input:
        ancient(wiring.pack_files),
    output:
        "results/_work/packs/{pack}/done",
    log:
        "results/_work/packs/{pack}/pack.log",
    threads: 1
    resources:
        mem_mb=needs.memory(needs.pack),
        runtime=needs.minutes(needs.pack),
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step pack {output} > {log} 2>&1"


rule study:
    input:
        ancient(wiring.study_files),
    output:
        "results/_work/studies/{study}/{seeds}.jsonl",
    log:
        "results/_work/studies/{study}/{seeds}.log",
    threads: 1
    resources:
        mem_mb=needs.memory(needs.study),
        runtime=needs.minutes(needs.study),
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step study {output} > {log} 2>&1"
