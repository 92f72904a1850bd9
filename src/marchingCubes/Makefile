USES := window
include ../../common.mk
