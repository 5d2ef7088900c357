"""LaTeX macros for the numbers of the main tables."""

import re

from goodsim.report.results import Results
from goodsim.report.statistics.scores import difference, in_detail, reference_of
from goodsim.report.tables.render import count, latex

_PREAMBLE = r"""% \goodsim{experiment/dataset/method/classifier/NAME} gives a number. NAME is score (the first metric),
% a metric's column, landmarks, labels, difference, difference-low or difference-high. notes gives the flags, if any.
\providecommand{\goodsim}[1]{\ifcsname goodsim/#1\endcsname\csname goodsim/#1\endcsname
  \else\PackageError{goodsim}{No number is named #1}{}\fi}
"""


def macros(results: Results) -> str:
    return _PREAMBLE + "".join(map(_definitions, results.by_task.values()))


def _definitions(results: Results) -> str:
    lines, metric = [], results.metric
    for rivals in in_detail(results).values():
        reference = reference_of(results, rivals)
        for score in rivals:
            paired = difference(results, score, reference)
            texts = {
                "score": metric.text(score.value),
                **{each.column: each.text(score.mean(each.column)) for each in results.metrics},
                "landmarks": count(score.mean("n_landmarks")),
                "labels": count(score.mean("n_train")),
                **dict(zip(("difference", "difference-low", "difference-high"), paired.cells(metric), strict=True)),
                "notes": latex((score.trouble + score.lacks_others(results.metrics) + paired.caveats).strip()),
            }
            row = (results.manifest["experiment"], score.dataset, score.method, score.classifier)
            for name, text in texts.items():
                key = re.sub(r"[\\{}%#~^\s]", "-", "/".join((*row, name)))  # TeX would act on these
                if text:
                    lines.append(rf"\expandafter\def\csname goodsim/{key}\endcsname{{{text}}}" + "\n")
    return "".join(lines)
