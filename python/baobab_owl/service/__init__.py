"""Operations and jobs, written once, and the adapters that offer them to other programs."""
