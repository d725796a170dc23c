"""What any running bot needs: tasks, worker processes and files. Private."""
