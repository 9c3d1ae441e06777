"""Speed, measured as ratios within one run, with the answers checked. Run: ./run bench"""
