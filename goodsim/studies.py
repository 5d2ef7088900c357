"""The path by which the plan imports these."""

from goodsim.protocol.studies import procedure_for, procedure_name

__all__ = ["procedure_for", "procedure_name"]
