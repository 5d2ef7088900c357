"""The stability bounds of SLLC and GESL, against the size of the training sample."""

from goodsim.protocol.study_kinds import StudyKind

_LOSSES, _BOUNDS = ("n_train", "empirical_loss", "held_out_loss"), ("bound", "published_bound")
KINDS = {
    "sllc-bound": StudyKind(f"{__name__}.study:SllcBound", (*_LOSSES, "accuracy"), _BOUNDS, ("beta", "gamma")),
    "gesl-bound": StudyKind(f"{__name__}.study:GeslBound", _LOSSES, _BOUNDS, ("beta", "eta")),
}
