import atexit
import gc

from goodsim.cli.main import main

# Jobs are short, and the collector's sweeps over freshly imported modules are a good part of their start-up and exit.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
main()
