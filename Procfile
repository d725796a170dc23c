worker: bendomino
