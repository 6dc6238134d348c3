from charactergan.commands.app import main

main()
