rigcast_pytest(api)
