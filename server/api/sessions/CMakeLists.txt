# Apart from the rest of the API so that it runs under ThreadSanitizer without the file formats.
rigcast_library(sessions PUBLIC rigcast::live)
