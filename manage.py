#!/usr/bin/env python3
from vatra_service.cli import main

if __name__ == "__main__":
    main()
