USES := image
include ../../common.mk
