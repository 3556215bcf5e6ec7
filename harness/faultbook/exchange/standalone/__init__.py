"""What exported programs run. Faultbook only copies these modules' text into them."""
