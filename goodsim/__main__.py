from goodsim.cli.main import main

main()
