from spaneval.cli import main

main()
