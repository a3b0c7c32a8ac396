"""A folder for each subject that is studied with the games and the driver."""
