"""Fetch one OpenML data set as ARFF: `python -m goodsim.data.openml_client ID SERVER TARGET`.

It is a process of its own because the openml client has no time-out. The caller points the client's cache at an
empty folder, since the client trusts whatever it finds there. It prints the columns' roles, where OpenML has any.
"""

import json
import shutil
import sys

import openml

if __name__ == "__main__":
    identifier, server, target = sys.argv[1:]
    openml.config.server = server
    openml.config.set_retry_policy("human", 1)
    dataset = openml.datasets.get_dataset(int(identifier), download_data=True)
    shutil.move(str(dataset.data_file), target)
    ignore = [name for name in (dataset.row_id_attribute, *(dataset.ignore_attribute or ())) if name]
    if dataset.default_target_attribute or ignore:
        print(json.dumps({"version": 1, "target": dataset.default_target_attribute, "ignore": ignore}))
