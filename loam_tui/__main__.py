from loam_tui.cli.main import main

main()
