"""The studies of the experiment `questions`: condensed neighbours, clustering and two views."""

from goodsim.protocol.study_kinds import SCORED, StudyKind

_CLUSTERED = ("accuracy", "curve", "pruning_error", "one_cluster_error", "unseparated", "unattracted")
KINDS = {
    "condensing": StudyKind(f"{__name__}.condensing:Condensing", (*SCORED, "n_landmarks"), ("bound",)),
    "planted-clusters": StudyKind(f"{__name__}.clusterings:PlantedClusters", _CLUSTERED, ("stable",)),
    "clusterings": StudyKind(f"{__name__}.clusterings:Clusterings", _CLUSTERED, ("stable",)),
    "two-views": StudyKind(
        f"{__name__}.views:TwoViews", ("accuracy", "n_landmarks", "n_features", "n_landmark_features", "retrieval")
    ),
}
