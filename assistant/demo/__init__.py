"""An invented shop, to try Comptoir with. It exists only under `--demo`, in a data folder of its own."""
