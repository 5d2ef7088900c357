"""What only the published experiments need. The rest of goodsim reaches it by import string alone.

Each subject's folder has its studies, their columns of the records in `__init__.py`, and their tables and figures in
`report.py`. No job's digest holds a `report.py`, so a change there reruns no study.
"""
