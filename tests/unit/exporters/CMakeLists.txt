rigcast_test(exporters rigcast::exporters rigcast::formats rigcast::animation rigcast::wire)
