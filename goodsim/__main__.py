import atexit
import gc
import sys

# Jobs are short, and the collector's sweeps over freshly imported modules are a good part of their start-up and exit.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
if sys.argv[1:2] == ["step"]:
    from goodsim.planning.instructions import pin

    pin()

from goodsim.cli.main import main  # noqa: E402  (it imports NumPy, which must find the pin)

main()
