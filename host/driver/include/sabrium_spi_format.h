/* Generated from host/registers/spi.rdl by `make generate`. Do not edit. */
#ifndef SABRIUM_SPI_FORMAT_H
#define SABRIUM_SPI_FORMAT_H

#define SABRIUM_SPI_FORMAT 1ul
#define SABRIUM_SPI_CHECK_POLYNOMIAL 0x1021u
#define SABRIUM_SPI_CHECK_START 0xFFFFu

#define SABRIUM_SPI_HEADER_WORD_MASK 0x0000FFFCu
#define SABRIUM_SPI_HEADER_WORD_SHIFT 2
#define SABRIUM_SPI_HEADER_FURTHER_MASK 0x00FF0000u
#define SABRIUM_SPI_HEADER_FURTHER_SHIFT 16
#define SABRIUM_SPI_HEADER_WRITES 0x01000000u
#define SABRIUM_SPI_HEADER_STAYS 0x02000000u
#define SABRIUM_SPI_HEADER_FORMAT_MASK 0xF0000000u
#define SABRIUM_SPI_HEADER_FORMAT_SHIFT 28

#define SABRIUM_SPI_STATUS_REFUSED 51u
#define SABRIUM_SPI_STATUS_TAKEN 165u
/* Applies X(name, description) to each of the above. */
#define SABRIUM_SPI_STATUS_LIST(X) \
    X(REFUSED, "the frame is garbled, of another format, or over") \
    X(TAKEN, "all of the frame so far has passed its checks")

#endif
