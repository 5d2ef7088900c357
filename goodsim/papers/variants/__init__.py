"""Indefinite similarities, and the variants of SLLC."""

from goodsim.protocol.study_kinds import StudyKind

KINDS = {
    "indefinite": StudyKind(f"{__name__}.study:Indefinite", ("accuracy", "curve"), ("asymmetry", "negative_share")),
    "sllc-variants": StudyKind(f"{__name__}.study:SllcVariants", ("accuracy", "curve"), ("n_features",)),
    "online": StudyKind(f"{__name__}.study:Online", ("swept",), ("objective_gap",)),
}
