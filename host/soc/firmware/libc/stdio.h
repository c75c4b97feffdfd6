/* PQClean includes this, and uses nothing of it. */
