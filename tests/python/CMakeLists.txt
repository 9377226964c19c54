rigcast_pytest(python)
