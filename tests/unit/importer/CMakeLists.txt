rigcast_test(importer rigcast::importer)
