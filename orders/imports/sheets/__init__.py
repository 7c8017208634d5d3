"""Works out an order from the rows of any spreadsheet, whose columns may mean several things."""
