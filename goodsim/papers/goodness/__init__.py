"""The theory of good similarities, measured."""

from goodsim.protocol.study_kinds import StudyKind

_GROWTH = ("swept", "target_error"), ("labels_needed",)
KINDS = {
    "goodness": StudyKind(f"{__name__}.study:Goodness", ("accuracy", "curve")),
    "averaging": StudyKind(f"{__name__}.constructions:Averaging", ("accuracy",)),
    "kernel-margin": StudyKind(f"{__name__}.constructions:KernelMargin", ("swept",), ("l1_margin",)),
    "parities": StudyKind(f"{__name__}.constructions:Parities", *_GROWTH),
    "useless-similarities": StudyKind(f"{__name__}.planted:UselessSimilarities", *_GROWTH),
    "sample-sizes": StudyKind(
        f"{__name__}.planted:SampleSizes", ("swept",), ("bound",), params={"gamma": (float, ...), "tau": (float, ...)}
    ),
}
