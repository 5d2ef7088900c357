rule recheck:
    input:
        ancient(wiring.recheck_files),
    output:
        "results/_work/rechecks/{check}/checks.jsonl",
    log:
        "results/_work/rechecks/{check}/recheck.log",
    threads: 1
    resources:
        mem_mb=needs.memory(needs.recheck),
        runtime=needs.minutes(needs.recheck),
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step recheck {output:q} > {log:q} 2>&1"


rule verify:
    input:
        wiring.rechecks,
    log:
        "results/_work/logs/verify.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m goodsim step verify {input:q} 2> {log}"
