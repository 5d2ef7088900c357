"""The shipped spaces and predictors. A new space is a file and a line here; each task lists its predictors."""

from goodsim.data.tasks import Task
from goodsim.support.parts import Parts

#: The `classifier` in the records of an estimator that predicts by itself.
PLAIN = "own"
RAW = "raw"

SPACES = Parts(
    "space",
    {
        RAW: "goodsim.protocol.spaces:Raw",
        "original": "goodsim.protocol.spaces:Original",
        "standard": "goodsim.protocol.spaces:Standard",
        "arcsinh": "goodsim.protocol.spaces:Arcsinh",
        "kpca-ball": "goodsim.protocol.spaces:KpcaBall",
        "kpca-box": "goodsim.protocol.spaces:KpcaBox",
    },
)


def predictors_of(task: Task) -> Parts:
    return Parts(task.role, dict(task.predictors))


#: For their names, which every task shares.
PREDICTORS = predictors_of(Task())
