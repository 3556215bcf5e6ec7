tuning: {}
measuring: {}
