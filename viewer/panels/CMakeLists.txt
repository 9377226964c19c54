rigcast_library(panels PUBLIC rigcast::session rigcast::ui rigcast::posing
                PRIVATE rigcast::files)
