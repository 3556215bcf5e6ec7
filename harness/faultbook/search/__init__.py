"""The search for inputs on which two implementations differ. It knows no command."""
