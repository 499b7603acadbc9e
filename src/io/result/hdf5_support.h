/* What the writer and the reader of result files both need from HDF5. */
#ifndef HS_IO_RESULT_HDF5_SUPPORT_H
#define HS_IO_RESULT_HDF5_SUPPORT_H

#include <hdf5.h>

/* netCDF's name for the scale of a dimension that has no coordinate. The dimension's length follows it. */
#define HS_BARE_DIMENSION "This is a netCDF dimension but not a netCDF variable."

/* Stops HDF5 from printing its errors. This holds for the calling thread only. */
static inline void hs_hdf5_silence(void) {
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* Variable-length UTF-8, the only kind of string that every reader gets right. Negative on failure. */
static inline hid_t hs_hdf5_text_type(void) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(type, H5T_VARIABLE) < 0 || H5Tset_cset(type, H5T_CSET_UTF8) < 0) {
        (void)H5Tclose(type);
        return H5I_INVALID_HID;
    }
    return type;
}

/* Closing fails while anything in the file is open, where by default it would report success and leave the
   file unfinished. Results get their names only once they are whole, so they need no locks, which some
   cluster file systems lack. */
static inline hid_t hs_hdf5_file_access(void) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_fclose_degree(access, H5F_CLOSE_SEMI) < 0 || H5Pset_file_locking(access, false, true) < 0) {
        (void)H5Pclose(access);
        return H5I_INVALID_HID;
    }
    return access;
}

#endif
