"""The certificates on real data, and the checks on the bounds and the solvers."""

from pydantic import BaseModel

from goodsim.protocol.study_kinds import StudyKind


class _Labelled(BaseModel):
    label: str | None = None


KINDS = {
    "certificates": StudyKind(
        f"{__name__}.study:Certificates",
        ("accuracy", "bound"),
        ("published_bound", "published_size"),
        params={"methods": (dict[str, _Labelled], {})},
    ),
    "coverage": StudyKind(
        f"{__name__}.coverage:Coverage", ("n_train", "bound", "delta", "truth", "trials", "failures")
    ),
    "stability": StudyKind(
        f"{__name__}.stability:Stability",
        ("trials", "largest_move", "kappa", "published_kappa"),
        parameters=("beta", "gamma", "tau"),
    ),
    "agreement": StudyKind(f"{__name__}.agreement:Agreement", optional=("objective_gap",)),
}
