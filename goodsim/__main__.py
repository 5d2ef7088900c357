import sys

if sys.argv[1:2] == ["step"]:
    from goodsim.planning.instructions import pin

    pin()

from goodsim.cli.main import main  # it imports NumPy, which must find the pin

main()
