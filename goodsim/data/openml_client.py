"""Fetch one OpenML data set as ARFF: `python -m goodsim.data.openml_client ID SERVER TARGET`.

It is a process of its own because the openml client has no time-out. The caller points the client's cache at an
empty folder, since the client trusts whatever it finds there.
"""

import shutil
import sys

import openml

if __name__ == "__main__":
    identifier, server, target = sys.argv[1:]
    openml.config.server = server
    openml.config.set_retry_policy("human", 1)
    shutil.move(str(openml.datasets.get_dataset(int(identifier), download_data=True).data_file), target)
