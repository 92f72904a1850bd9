USES := mpi
include ../../common.mk
