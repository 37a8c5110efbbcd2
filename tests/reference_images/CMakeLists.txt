pixref_tests(reference_images pixref_gallery pixref::parity)
