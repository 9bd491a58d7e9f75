from finatlas.cli.main import main

main()
