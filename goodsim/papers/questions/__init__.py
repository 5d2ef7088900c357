"""The studies of the experiment `questions`: condensed neighbours, clustering and two views."""
