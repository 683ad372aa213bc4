"""Networks as pictures: still, interactive and for print."""
