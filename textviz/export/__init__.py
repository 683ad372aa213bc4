"""Hands the work over: the report, the workbook, tables, networks, matrices and the script."""
