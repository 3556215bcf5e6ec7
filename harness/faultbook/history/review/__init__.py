"""`review`: whether a change's tests would notice it undone, and whether an old bug is back."""
